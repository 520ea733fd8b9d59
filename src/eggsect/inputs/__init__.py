"""From what people type or save to typed things: numbers, amounts, ranges and lists."""
