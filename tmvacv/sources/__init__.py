"""Files and objects that hold entries, and the values of TMVA's expressions on them."""
