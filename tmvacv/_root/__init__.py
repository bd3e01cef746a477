"""The only package that imports ROOT. Arrays, strings and paths go in and come out."""
