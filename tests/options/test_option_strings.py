"""What must hold for any option string."""

from hypothesis import given
from hypothesis import strategies as st
from shared.properties import seeded

import tmvacv as cv
from tmvacv.options.types import as_string

bdt_options = st.fixed_dictionaries(
    {},
    optional={
        "NTrees": st.integers(1, 2**31 - 1),
        "MaxDepth": st.integers(1, 50),
        "Shrinkage": st.floats(1e-12, 1),
        "MinNodeSize": st.floats(1e-3, 49),
        "BoostType": st.sampled_from(["AdaBoost", "Grad", "Bagging"]),
        "UseBaggedBoost": st.booleans(),
        "UseYesNoLeaf": st.booleans(),
    },
)


@seeded
@given(bdt_options, st.data())
def test_an_option_string_means_its_options_however_it_is_spelt(options, data):
    def spelt(name, value):
        forms = [f"{name}={value}", f" {name} = {value} "]
        if isinstance(value, bool):
            forms += [name if value else f"!{name}", f"{name}=k{value}", f"{name}={value:d}"]
        if name == "MinNodeSize":
            forms.append(f"{name}={value}%")
        return data.draw(st.sampled_from([str, str.lower, str.upper]))(data.draw(st.sampled_from(forms)))

    items = data.draw(st.permutations([spelt(*item) for item in options.items()]))
    method = cv.BDT(data.draw(st.sampled_from([":", "::", ':"\n  "'])).join(items))
    assert method.options == options == cv.BDT(as_string(method.options)).options


@seeded
@given(
    st.sampled_from(["BDT", "MLP", "SVM"]),
    st.lists(
        st.sampled_from(["NTrees=", "C=", "GammaList=", "HiddenLayers=", "V", "N", "nan", "1e999", *'01.,:=!-%" é'])
    ),
)
def test_any_option_string_is_refused_or_can_be_written_again(kind, pieces):
    try:
        method = cv.Method(kind, "".join(pieces))
    except cv.InputError:
        return
    assert cv.Method(kind, as_string(method.options)).options == method.options
