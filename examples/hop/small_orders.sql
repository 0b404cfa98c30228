-- Orders that cost more to ship than they bring in.
select id
from ${TABLE}
where total < 8
order by id;
