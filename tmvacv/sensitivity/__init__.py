"""From a finished run to cuts, yields and significances, and how systematic variations move them."""
