"""What poisoned text says. Each sign is matched against one sentence, in lower case and with single spaces."""
