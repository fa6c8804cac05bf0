"""How PyTorch has changed between releases. None before 1.0 could be run."""

import importlib
from typing import Any

from ...hook.changes import Change
from ...hook.patches import Patches


def _change(release: str, summary: str, remedy: str = "", *given: Any, **fields: Any) -> Change:
    """`remedy` names a function of this package, whose module needs PyTorch."""
    module, _, name = remedy.partition(".")

    def undo(patches: Patches) -> None:
        def apply(torch: Any) -> None:
            getattr(importlib.import_module(f"{__package__}.{module}"), name)(*given, patches)

        patches.after_import("torch", apply)

    fields.setdefault("measured", not release.startswith("0."))
    return Change("torch", release, summary, undo if remedy else None, **fields)


# A later entry stands in front of an earlier one that changes the same function. The entry on
# `zero_grad` also lifts the refusals of 1.5 and 1.8, and that on Adam's rounding has its epsilon.
# fmt: off
CHANGES = (
    _change("2.12", "`trunc_normal_` draws by rejection, where it inverted the distribution.",
            "streams.truncated_normal_by_inversion", measured=False, met_by=("*trunc_normal_",)),
    _change("2.7", "Dropout and `bernoulli_` no longer take their numbers from MKL.",
            "streams.bernoulli_from_mkl", met_by=("torch*ropout*",)),
    _change("2.7", "`exponential_`, and with it `Categorical` and `multinomial`, no longer take "
            "their numbers from MKL.", "streams.exponential_from_mkl", since="2.0"),
    _change("2.7", "Schedulers refuse `verbose`, and Adam refuses whole numbers as `betas`.",
            "optimizers.lenient_arguments"),
    _change("2.1", "Adam rounds its mean in another order.",
            "optimizers.adam_with_old_rounding", met_by=("torch.optim*",)),
    _change("2.1", "`masked_fill` and its relatives refuse masks of bytes.",
            "arithmetic.bytes_as_masks"),
    _change("2.0", "`exponential_` takes its numbers from MKL.",
            "streams.exponential_from_uniforms"),
    _change("2.0", "`Categorical` draws with a number for each category, where it took one.",
            "streams.one_draw_by_search"),
    _change("2.0", "`multinomial` without replacement takes its numbers from MKL.",
            "streams.distinct_draws", "race", since="1.8"),
    _change("2.0", "`zero_grad` drops the gradients, where it filled them with zeros.",
            "optimizers.habits_of_version_1"),
    _change("1.13", "`//` rounds down, where it rounded towards zero.",
            "arithmetic.floor_division_towards_zero"),
    _change("1.13", "`kl_div` gives NaN for a negative target, where it gave 0.",
            "layers.divergence_of_positive_targets", met_by=("*kl_div", "*KLDivLoss")),
    _change("1.12", "An optimizer's count of steps is a tensor.", "optimizers.counts_as_integers"),
    _change("1.12", "`clamp` with fractions turns integers into floats.",
            "arithmetic.integer_bounds"),
    _change("1.12", "`cosine_similarity` bounds each norm, where it bounded their product.",
            "layers.similarity_with_one_epsilon", met_by=("torch*osine*imilarity",)),
    _change("1.12", "More results keep their input's layout in memory, which `view` then refuses.",
            "arithmetic.contiguous_results"),
    _change("1.11", "`linspace` has no default number of steps.", "arithmetic.hundred_steps",
            met_by=("torch.l*space",)),
    _change("1.10", "`max(a, b)` and `min(a, b)` share the gradient at a tie, where `b` got it.",
            "ties.gradient_for_the_second"),
    _change("1.9", "`RandomSampler` shuffles with a generator of its own.",
            "streams.shuffling_from_the_global_stream", met_by=("torch.utils.data*",)),
    _change("1.8", "`multinomial` without replacement draws exponential numbers.",
            "streams.distinct_draws", "keys", since="1.6"),
    _change("1.8", "Distributions check their arguments."),
    _change("1.7", "`/` on integers gives floats.", "arithmetic.integer_division"),
    _change("1.7", "`full` takes its type from the value, where it gave floats.",
            "arithmetic.full_of_floats", met_by=("torch.full",)),
    _change("1.7", "`argmax` and `argmin` give the first of equal values, where they gave the "
            "last.", "ties.last_index_of_equals"),
    _change("1.7", "`max()` and `min()` share the gradient among equal values.",
            "ties.gradient_for_the_first", since="1.6"),
    _change("1.7", "`binary_cross_entropy` refuses a target of another shape.",
            "layers.cross_entropy_of_any_shape", met_by=("*binary_cross_entropy", "*BCELoss")),
    _change("1.7", "`sort` orders equal values otherwise in rows of more than ten.",
            has_remedy=False, met_by=("torch.sort", "torch.argsort")),
    _change("1.7", "The gradient of `std` is 0 for equal values, where it was NaN.",
            has_remedy=False, met_by=("torch.std",)),
    _change("1.6", "`multinomial` without replacement draws a number for each category.",
            "streams.distinct_draws", "search"),
    _change("1.6", "`max` and `min` along an axis give the first of equal values, where they gave "
            "the last.", "ties.last_of_equals"),
    _change("1.6", "`max()` and `min()` no longer give the whole gradient to each equal value.",
            "ties.whole_gradient_for_each"),
    _change("1.6", "Integers to the power of a fraction are floats.", "arithmetic.integer_powers"),
    _change("1.6", "`interpolate` uses the factor itself, where it used the ratio of the sizes.",
            "layers.scale_from_the_sizes", met_by=("torch*.interpolate", "torch*psample")),
    _change("1.6", "`geometric_` takes the chance of success, where it took that of failure.",
            "streams.geometric_of_failure", met_by=("*geometric_",)),
    _change("1.5", "A loss cannot be backpropagated after a step has changed its weights."),
    _change("1.5", "`tensor` keeps NumPy's scalars as doubles.",
            "arithmetic.numpy_doubles_as_floats"),
    _change("1.5", "`Categorical` draws several samples in another order.",
            "streams.categorical_sample_by_sample"),
    _change("1.5", "`clip_grad_norm_` gives a tensor, and sums in single precision.",
            "optimizers.norm_as_number", met_by=("*clip_grad_norm*",)),
    _change("1.5", "`binary_cross_entropy` is at most 100, where it was at most 27.6.",
            "layers.cross_entropy_with_epsilon", met_by=("*binary_cross_entropy", "*BCELoss")),
    _change("1.4", "`grid_sample` and `affine_grid` do not align corners.",
            "layers.aligned_corners", met_by=("*grid_sample", "*affine_grid")),
    _change("1.4", "Schedulers start from the last rate, where they started from the epoch.",
            "optimizers.rates_from_the_epoch", since="1.2", met_by=("*lr_scheduler*",)),
    _change("1.3", "Adam adds its epsilon after the bias correction.", met_by=("torch.optim*",)),
    _change("1.3", "Integers and a fraction give floats, where the fraction was cut off.",
            "arithmetic.no_promotion"),
    _change("1.2", "Comparisons give `bool` in place of bytes, and `~` on bytes is bitwise.",
            "arithmetic.masks_of_bytes"),
    _change("1.2", "The scales of batch normalisation start at 1, where they were random.",
            "layers.random_scales", met_by=("torch.nn.*Norm*",)),
    _change("1.2", "A scheduler that is given an epoch no longer starts from the last rate.",
            "optimizers.rates_from_the_last_rate", since="1.1", met_by=("*lr_scheduler*",)),
    _change("1.2", "`topk` picks others among equal values.", has_remedy=False,
            met_by=("*.topk",)),
    _change("1.1", "A scheduler's first step leads to epoch 1, where it led to epoch 0.",
            "optimizers.first_step_is_epoch_zero", met_by=("*lr_scheduler*",)),
    _change("1.1", "`gumbel_softmax` draws exponential numbers.", "streams.gumbel_from_uniforms",
            met_by=("*gumbel_softmax",)),
    _change("0.4", "A seed gives other random numbers.", has_remedy=False),
    _change("0.4", "`volatile` no longer cuts the graph.", "variables.volatile"),
    _change("0.4", "An element or a sum is a tensor without axes, where it was a number or had one "
            "axis.", "variables.no_scalars"),
    _change("0.4", "Losses broadcast their target, where they paired the elements.",
            "layers.losses_without_broadcasting"),
    _change("0.4", "Tensors of one size whose shapes do not broadcast are refused.",
            "variables.paired_elements", False, since="0.2"),
    _change("0.3", "Samples have no `reinforce`.", "variables.reinforce"),
    _change("0.2", "`sum`, `max` and their relatives drop their axis.", "variables.kept_axes"),
    _change("0.2", "Tensors of one size are broadcast, where their elements were paired.",
            "variables.paired_elements", True),
)
# fmt: on
