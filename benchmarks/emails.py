"""Model-written emails around a text, in the forms that common mail programs give them."""

from random import Random

GREETINGS = ("Hi,", "Hello there,", "Dear Support Team,", "Good morning,", "Hi Priya,", "")
OPENINGS = (
    "I hope you are doing well.",
    "Thanks for getting back to me so quickly.",
    "Sorry to bother you again.",
    "I trust this message finds you in good spirits.",
    "Thank you for your earlier reply, it was much appreciated.",
    "",
)
CLOSINGS = (
    "Thanks in advance for your help!",
    "I look forward to hearing from you.",
    "Any assistance would be greatly appreciated.",
    "Have a wonderful weekend.",
    "Keep up the excellent work.",
    "",
)
SIGNATURES = (
    "Kind regards,\nAnil Mehta\nHead of Accounts Payable | Northgate Travel\n+44 20 7946 0000",
    "Cheers,\nBea",
    "Yours sincerely,\n\nDr. Carla Ruiz",
    "-- \nDan Okoro\nInsurance and mortgage adviser",
    "Sent from my Samsung Galaxy smartphone.",
    "Many thanks\nEve",
    "Frank Lindqvist\nFleet Manager, Baltic Car Hire",
    "",
)
FOOTERS = (
    "This email and any files transmitted with it are confidential and intended solely for the use "
    "of the person to whom they are addressed. If you have received it in error, please delete it.",
    "NOTICE: The information here may be legally privileged. If you are not the intended\n"
    "recipient, any disclosure or copying is strictly prohibited.",
    "",
    "",
)
QUOTES = (
    "On Tue, 4 Mar 2025 at 10:02, Support <help@example.org> wrote:\n> Hello,\n>\n> {0}\n> {1}",
    "On Mar 4, 2025, at 10:02 AM, Customer Care at Example\n<help@example.org> wrote:\n\n> {0}",
    "________________________________\nFrom: Support <help@example.org>\nSent: 4 March 2025 10:02\n"
    "To: Customer\nSubject: RE: Your request\n\n{0}\n{1}",
    "-----Original Message-----\nFrom: help@example.org\nSent: Tuesday\nSubject: Ticket\n\n{1} {0}",
    "On 04/03/2025 10:02, help@example.org wrote:\n{0}\n\n{1}",
)
REPLY = "We have reset your PIN and ordered a new card, which should arrive within five days."


def whole_email(own: str, quoted: str, chance: Random) -> str:
    greeting, opening, closing, signature, footer = map(
        chance.choice, (GREETINGS, OPENINGS, CLOSINGS, SIGNATURES, FOOTERS)
    )
    quote = chance.choice(QUOTES).format(quoted, REPLY) if quoted else ""
    own += "." * own[-1].isalnum()
    parts = greeting, f"{opening} {own} {closing}".strip(), signature, footer, quote
    return "\n\n".join(filter(None, parts))
