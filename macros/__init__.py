"""ROOT macros, installed as tmvacv.macros. "tmvacv macros" prints their folder."""
