"""Tools that study a problem: check its functions, compare strategies on it, estimate the work."""

from rumbo.analysis.checking import check
from rumbo.analysis.comparing import compare
from rumbo.analysis.estimating import estimate
from rumbo.analysis.variants import starts_at_depth

__all__ = ["check", "compare", "estimate", "starts_at_depth"]
