from .diagram import Picture as Picture
from .display import as_html as as_html, as_text as as_text
from .page import Page as Page, replay as replay
from .pictures import picture as picture
from .saving import save as save
from .tables import Table as Table
