-- The database of all examples. It loads into PostgreSQL, MySQL, MariaDB and SQLite.
create table customers (id integer primary key, name varchar(40), currency varchar(3), email varchar(80));
insert into customers values
  (1, 'Acme', 'INR', 'billing@acme.example'),
  (2, 'Globex', 'USD', 'billing@globex.example'),
  (3, 'Initech, Ltd', 'INR', 'billing@initech.example'),
  (4, 'Umbrella', 'EUR', null);

create table orders (id integer primary key, customer_id integer, status varchar(10), total decimal(10, 2), placed date);
insert into orders values
  (1, 1, 'paid', 10.50, '2024-02-29'),
  (2, 1, 'paid', 20.00, '2024-02-29'),
  (3, 2, 'open', 7.25, '2024-03-01'),
  (4, 3, 'paid', 5.50, '2024-03-01'),
  (5, 3, 'open', 99.99, current_date);

create table plans (name varchar(20) primary key, seats integer);
insert into plans values ('free', 1), ('team', 10), ('enterprise', 500);

create table schema_migrations (version integer primary key);
insert into schema_migrations values (41), (42);

create table outbox (id integer primary key, message varchar(200));
