"""`Plan`, which a notebook can draw."""

from eggsect.puzzle import plan


class Plan(plan.Plan):
    __doc__ = plan.Plan.__doc__

    def _repr_svg_(self) -> str:
        from eggsect.views.svg import tree_svg

        return tree_svg(self)
