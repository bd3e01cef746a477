"""Names that HTML or matplotlib would take for markup."""

VARIABLES = ["Sum$(a_b)<3*Alt$(c_{d},0)", "_y"]
SPECTATOR = '<script>alert("m")</script>$\\frac$'
