"""What the tracker assumes about people at a table. Times are seconds, and lengths are edges of a die."""

# A cup stands on its dice for longer than this. A hand that puts a die down is gone sooner.
COVER_SECONDS = 2.5
# From the first of a cup's dice coming into view to the last.
LIFT_SECONDS = 0.7
# Nobody peeks for this long, so a die that has lain open for longer is not a hidden one.
LYING_SECONDS = 3.0
# A cup that is only tipped for a look shows all its dice for less than this.
GLANCE_SECONDS = 0.45
# In one reveal, some die is in view at least this often. After a longer gap, the cups may have been shaken.
LULL_SECONDS = 6.0
# Two dice under one cup lie no farther apart than this.
CUP_WIDTH = 4.6
# A die that is nudged, or laid flat, stays this near to where it was.
NUDGE = 2.0
# A player pushes a die no farther than this when they sort their hand.
SORTING_REACH = 9.0
