"""States as a few words: which bits each part takes, and the code that packs and unpacks them."""
