"""Pictures that were sent to the referee, which has little memory and time to spare for them."""
