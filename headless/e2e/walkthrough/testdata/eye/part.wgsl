fn value() -> output_type {
  return nowhere;
}
