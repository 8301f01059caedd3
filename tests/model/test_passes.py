"""A loop over a growing list skips only what it has truly been over."""

from operator import itemgetter

from hypothesis import given
from hypothesis import strategies as st

from debugger.model.basics.passes import STOP_SPACING, Passes, Sorting, shared_length


def running_totals(passes, numbers, factor=1):
    """The totals, and how many numbers were looked at."""
    adding = passes.over(numbers, [0], factor)
    looked_at = 0
    for number in adding:
        adding.state[0] += number * factor
        adding.results.append(adding.state[0])
        looked_at += 1
    return adding.results, looked_at


def test_an_append_costs_no_more_in_a_long_list():
    passes = Passes()
    running_totals(passes, range(5000))
    for count in range(5001, 5100):
        totals, looked_at = running_totals(passes, range(count))
        assert totals[-1] == sum(range(count))
        assert looked_at <= STOP_SPACING + 1


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 199), st.integers(1, 2))))
def test_any_change_gives_what_a_first_pass_does(changes):
    passes = Passes()
    numbers = list(range(200))
    for length, place, factor in changes:
        numbers[place] += 1
        fresh, _ = running_totals(Passes(), numbers[:length], factor)
        assert running_totals(passes, numbers[:length], factor)[0] == fresh


def test_sorting_lists_that_grow_looks_only_at_their_ends():
    looked_at = []
    sorting = Sorting(lambda number: looked_at.append(number) or number)
    sorting.of(range(0, 5000, 2), range(1, 5000, 2))
    looked_at.clear()
    assert sorting.of(range(0, 5004, 2), range(1, 5004, 2)) == tuple(range(5004))
    assert len(looked_at) < 50


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 3), st.integers(-8, 3))))
def test_sorting_is_a_stable_sort_after_any_change(changes):
    sorting = Sorting(itemgetter(0))
    lists = [[(number, which) for number in range(10)] for which in range(2)]
    for number, (which, dropped, step) in enumerate(changes):
        lists[which] = [*lists[which][: len(lists[which]) - dropped], (10 + number + step, -number)]
        assert list(sorting.of(*lists)) == sorted(lists[0] + lists[1], key=itemgetter(0))


@given(st.integers(0, 300), st.integers(0, 300), st.integers(0, 300))
def test_the_shared_length_ends_at_the_first_difference(shared, old_rest, new_rest):
    assert shared_length([0] * shared + [1] * old_rest, [0] * shared + [2] * new_rest) == shared
