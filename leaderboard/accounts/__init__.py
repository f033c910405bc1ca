"""What belongs to a person and to no task: tokens, rate limits and the account itself."""
