plans are seeded:
  table: plans
  at_least: 3
  message: Run the seed job.
orders with a negative total:
  table: orders
  where: total < 0
  equal_to: 0
customers without an email:
  table: customers
  where: email is null
  equal_to: 0
  severity: warning
