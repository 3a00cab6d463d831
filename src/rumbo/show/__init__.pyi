from .display import as_html as as_html, as_text as as_text
from .pictures.diagram import Picture as Picture
from .pictures.pictures import picture as picture
from .replays.page import Page as Page, replay as replay
from .saving import save as save
from .text.tables import Table as Table
