from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["tmvacv*"]), "tmvacv.macros"],
    package_dir={"tmvacv": "tmvacv", "tmvacv.macros": "macros"},
)
