"""See a search: tables, pictures, and a page that replays it. All are drawn from results and their traces."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
