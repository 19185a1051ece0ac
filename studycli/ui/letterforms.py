"""The raised, lowered and bold forms that Unicode has of some characters."""

import re
import unicodedata


def pairs(entries: str) -> dict[str, str]:
    """Read entries that are a character and then what stands for it."""
    return {entry[0]: entry[1:] for entry in entries.split()}


SUPERSCRIPTS = pairs("""
    0⁰ 1¹ 2² 3³ 4⁴ 5⁵ 6⁶ 7⁷ 8⁸ 9⁹ +⁺ −⁻ =⁼ (⁽ )⁾ aᵃ bᵇ cᶜ dᵈ eᵉ fᶠ gᵍ hʰ iⁱ jʲ kᵏ lˡ mᵐ nⁿ oᵒ pᵖ rʳ sˢ tᵗ uᵘ vᵛ wʷ
    xˣ yʸ zᶻ Aᴬ Bᴮ Dᴰ Eᴱ Gᴳ Hᴴ Iᴵ Jᴶ Kᴷ Lᴸ Mᴹ Nᴺ Pᴾ Rᴿ Tᵀ Uᵁ Wᵂ
""")
SUBSCRIPTS = pairs("0₀ 1₁ 2₂ 3₃ 4₄ 5₅ 6₆ 7₇ 8₈ 9₉ +₊ −₋ =₌ (₍ )₎ aₐ eₑ hₕ iᵢ jⱼ kₖ lₗ mₘ nₙ oₒ pₚ rᵣ sₛ tₜ uᵤ vᵥ xₓ")
# The ranges of bold Latin letters, Greek letters and digits, for a regular expression.
BOLD_LETTERS = "𝐀-𝐳𝚨-𝛡𝟎-𝟗"
_BOLD = re.compile(f"[{BOLD_LETTERS}]")


def unbold(text: str) -> str:
    return _BOLD.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)
