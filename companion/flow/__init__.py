"""What each input does. Pure: `step.step` gives the next state and its effects, and `viewing.view` what to show."""
