plans are seeded:
  table: plans
  at_least: 3
  message: Run the seed job.
orders are sound:
  table: orders
  rules:
    - not_null: [customer_id, status]
    - column: status
      one_of: [open, paid]
    - column: customer_id
      references: customers.id
    - name: no negative total
      holds: total >= 0
customers without an email:
  table: customers
  where: email is null
  equal_to: 0
  severity: warning
