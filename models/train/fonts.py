"""Open fonts, fetched from their `@fontsource` packages, and the symbols that they can draw."""

import io
import subprocess
import tarfile
from functools import cache
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from paths import WORK

HANDWRITING = """
caveat indie-flower shadows-into-light patrick-hand gochi-hand reenie-beanie nothing-you-could-do
covered-by-your-grace homemade-apple la-belle-aurore cedarville-cursive dawning-of-a-new-day zeyada kalam
architects-daughter gloria-hallelujah schoolbell just-me-again-down-here waiting-for-the-sunrise
over-the-rainbow give-you-glory mansalva mynerve playpen-sans bad-script marck-script neucha pangolin
shantell-sans nanum-pen-script gaegu hi-melody gamja-flower poor-story yomogi zen-kurenaido klee-one
hachi-maru-pop long-cang ma-shan-zheng lxgw-wenkai-tc iansui playpen-sans-arabic playpen-sans-hebrew
aref-ruqaa mada harmattan amiri vazirmatn gveret-levin amatic-sc varela-round rubik noto-sans-symbols-2
""".split()
# For headers alone: joined-up and other hands, and more type.
MORE_HANDWRITING = """
dancing-script sacramento allura alex-brush mr-dafoe mrs-saint-delafield herr-von-muellerhoff kristi meddon
league-script beth-ellen rock-salt sue-ellen-francisco loved-by-the-king the-girl-next-door swanky-and-moo-moo
annie-use-your-telescope coming-soon handlee short-stack delius sedgwick-ave ruthie vujahday-script square-peg
oooh-baby whisper caramel fuggles qwigley bilbo seaweed-script licorice edu-sa-beginner edu-vic-wa-nt-beginner
edu-nsw-act-foundation playwrite-fr-moderne playwrite-pl playwrite-es playwrite-us-trad playwrite-it-trad
playwrite-cz shadows-into-light-two nanum-brush-script grape-nuts mr-de-haviland sassy-frass comforter
""".split()
# For descriptive notation, and for training on headers: letters as schools once taught them.
SCRIPT = """
homemade-apple la-belle-aurore cedarville-cursive dawning-of-a-new-day zeyada marck-script bad-script dancing-script
sacramento allura alex-brush mr-dafoe mrs-saint-delafield herr-von-muellerhoff kristi meddon league-script ruthie
vujahday-script oooh-baby whisper qwigley bilbo seaweed-script playwrite-es playwrite-us-trad playwrite-it-trad
playwrite-pl mr-de-haviland great-vibes pinyon-script parisienne tangerine italianno petit-formal-script rouge-script
norican niconne yellowtail clicker-script meie-script arizonia euphoria-script playwrite-fr-trad
playwrite-ar playwrite-mx playwrite-br playwrite-vn carattere ephesis hurricane birthstone
playwrite-de-sas playwrite-nl playwrite-pt playwrite-co playwrite-cl playwrite-cu
playwrite-hr playwrite-hu playwrite-ro playwrite-sk playwrite-id playwrite-ie playwrite-at playwrite-ca mr-bedfort
dr-sugiyama engagement aguafina-script grand-hotel rochester cookie damion satisfy yesteryear
calligraffitti meow-script ms-madi corinthia allison imperial-script moon-dance waterfall style-script
qwitcher-grypen gwendolyn bonheur-royale montez stalemate condiment the-nautigal
""".split()
MORE_PRINT = """
open-sans noto-sans noto-serif arimo arimo arimo carlito carlito lato montserrat source-sans-3 pt-sans pt-serif
roboto-condensed roboto-slab ubuntu fira-sans eb-garamond libre-baskerville old-standard-tt cousine comic-neue jost
archivo-narrow playfair-display merriweather exo-2 alegreya
""".split()
JAPANESE_PRINT = "noto-sans-jp"
PRINT = ["roboto", "tinos", "oswald"]
# Debian's fonts-dejavu-core, fonts-symbola and fonts-freefont-ttf, for more figurines.
FIGURINES = ["DejaVuSans.ttf", "Symbola_hint.ttf", "FreeSerif.ttf", "FreeMono.ttf"]
# One or two fonts of each script that training never sees.
HELD_OUT = {"pangolin", "poor-story", "zen-kurenaido", "iansui", "harmattan", "varela-round", "FreeSerif.ttf"}
HELD_OUT |= {"kristi", "handlee", "bilbo", "pt-sans", "libre-baskerville", "parisienne", "norican", "playwrite-br"}
SIZE = 64

Face = tuple[ImageFont.FreeTypeFont, set[int]]


def _files(name: str) -> list[bytes]:
    if name in FIGURINES:
        return [next(Path("/usr/share/fonts").rglob(name)).read_bytes()]
    folder = WORK / "fonts"
    folder.mkdir(parents=True, exist_ok=True)
    pattern = f"fontsource-{name}-[0-9].*.tgz"
    if not any(folder.glob(pattern)):
        subprocess.run(["npm", "pack", "-s", f"@fontsource/{name}"], cwd=folder, check=True)
    with tarfile.open(next(folder.glob(pattern))) as package:
        members = [m for m in package if m.name.endswith("-400-normal.woff")]
        # Numbered subsets repeat what the named ones hold.
        named = [m for m in members if not m.name.split("-")[-3].isdigit()]
        return [file.read() for m in named if (file := package.extractfile(m))]


@cache
def faces(name: str) -> list[Face]:
    return [
        (ImageFont.truetype(io.BytesIO(data), SIZE), set(TTFont(io.BytesIO(data)).getBestCmap()))
        for data in _files(name)
    ]


def render(name: str, text: str) -> NDArray[np.uint8] | None:
    """Bright text cropped to its ink, or None if the font lacks a character."""
    for font, characters in faces(name):
        if all(ord(c) in characters for c in text):
            image = Image.new("L", (SIZE * (len(text) + 2), SIZE * 3))
            ImageDraw.Draw(image).text((SIZE, SIZE // 2), text, fill=255, font=font)
            box = image.getbbox()
            return np.asarray(image.crop(box)) if box else None
    return None
