"""The fixed text of an exported header, for str.format."""

HEADER = """\
// A TMVA model, written by tmvacv. It needs C++11 and nothing else, and is safe to call from
// any number of threads. The functions to call are at the end. Do not compile it with -ffast-math.
#ifndef TMVACV_MODEL_{namespace}
#define TMVACV_MODEL_{namespace}

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace {namespace} {{

{body}
}} // namespace {namespace}

#endif
"""

VARIABLES = """\
// The inputs, in the order that x has them.
constexpr int n_variables = {count};
constexpr const char *variables[n_variables] = {{
{variables}}};
"""

MISSING = """
// Give this value, or NaN, for an input that an event lacks.
constexpr float missing = {value};
"""

DETAIL = """
namespace detail {{

{runtime}
{functions}}} // namespace detail
{entry}"""

CATEGORIES = """
// The categories by their index, and the cut that chooses each.
constexpr int n_categories = {count};
constexpr const char *categories[n_categories] = {{
{names}}};
constexpr const char *category_cuts[n_categories] = {{
{cuts}}};
"""

CATEGORY = """
namespace category_{index} {{

{body}
}} // namespace category_{index}
"""

CHOICE = """
// The function of this name in the category with this index. NaN for any other index.
inline {type} {function}(const float *x, int category{parameter})
{{
   switch (category) {{
{cases}   default: return {nan};
   }}
}}
"""

CASE = """\
   case {index}: {{
      const float own[] = {{{inputs}}};
      return category_{index}::{call};
   }}
"""

FOR_NAN = {"note": "NaN if an input is NaN.", "fill": ""}
FOR_PLACEHOLDER = {
    "note": "An input that is NaN counts as missing.",
    "fill": """\
   float filled[n_variables];
   for (int j = 0; j < n_variables; ++j)
      filled[j] = std::isnan(x[j]) ? +missing : x[j];
   x = filled;
""",
}

CLASSES = """
// The outputs, in the order that Scores has them.
constexpr int n_classes = {count};
constexpr const char *classes[n_classes] = {{
{names}}};
using Scores = std::array<double, n_classes>;
"""

PLAIN = """
// {note}
inline {type} score(const float *x)
{{
{fill}   return detail::has_nan(x) ? {nan} : detail::{call}(x);
}}
"""

ROUTED = """
constexpr int n_folds = {k};

// The score by the member of a fold, or the average for fold -1. NaN for any other fold.
// {note}
inline {type} score_in_fold(const float *x, int fold)
{{
{fill}   if (detail::has_nan(x))
      return {nan};
   switch (fold) {{
{cases}   default: return {nan};
   }}
}}
"""

BY_ID = """
// The score by the member that did not train on this event.
inline {type} score(const float *x, std::uint64_t event_id)
{{
   return score_in_fold(x, static_cast<int>(event_id % n_folds));
}}
"""
