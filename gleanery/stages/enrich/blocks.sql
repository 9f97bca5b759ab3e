-- name: begin
create temp table partitions (number integer, members blob);
create index temp.partitions_by_number on partitions (number);
create temp table arrivals (block integer, subkey integer, seeks integer, primary key (block, subkey, seeks)) without rowid;
create temp table departures (block integer, subkey integer, primary key (block, subkey)) without rowid;
create temp table stale_ranges (block integer, first integer, last integer, primary key (block, first, last)) without rowid;
create temp table stale_members as select * from {members} limit 0;
create temp table company (n integer primary key, places text);
create temp table new_members as select * from {members} limit 0;
create temp table new_findings as select * from {findings} limit 0;
create temp table former_{findings} as select * from {findings} limit 0;
create temp table redone_{findings} (block integer primary key);
create temp table solved_{members} (n integer primary key)

-- name: count_publications
-- Numbers are never used again, so this is an upper bound that costs nothing.
select coalesce(max(n), 0) from load_publications

-- name: clear
delete from {members};
delete from {findings}

-- name: find_touched
insert or ignore into departures select block, subkey from {members} where n in (select n from load_removed);
insert or ignore into redone_{findings}
select block from arrivals as a where seeks or exists (select 1 from {members} where block = a.block and position > 0)
union all select block from departures;
insert into stale_ranges select block, 0, 1 << 32 from redone_{findings}

-- name: touched_divided
-- The subkeys that counted, those of them that stay, those that changed, and those that arrive and count.
select block,
    (select json_group_array(subkey) from {members} where block = t.block and subkey % :per_topic),
    (select json_group_array(subkey) from {members} where block = t.block and subkey % :per_topic and n not in (select n from load_removed)),
    (select json_group_array(subkey) from (
        select subkey from arrivals where block = t.block union all select subkey from departures where block = t.block
    )),
    (select json_group_array(subkey) from arrivals where block = t.block and seeks)
from redone_{findings} as t where exists (select 1 from {members} where block = t.block and subkey > 0)

-- name: add_range
insert into stale_ranges values (?, ?, ?)

-- name: find_company
insert into stale_members
select distinct m.* from stale_ranges as r cross join {members} as m on m.block = r.block and m.subkey between r.first and r.last;
insert into company
with staying as (select n, position, block, subkey, {form} as form from stale_members where n not in (select n from load_removed))
select n, json_group_array(json_array(position, block, json(alike))) from (
    select n, position, block, null as alike from staying where form is null
    union all
    -- Of the members that have one form, only the first is described.
    select min(n), position, block, json_group_array(json_array(id, n, position))
    from staying cross join load_publications using (n) where form is not null group by block, subkey, form
) group by n

-- name: partition
select members from partitions where number >= ? and number < ?

-- name: remove_stale
-- Most rows come out as they were, and are left alone: each that is written costs a page.
insert into former_{findings} select * from {findings} where {stale_findings};
delete from {findings} where ({finding_key}) in (
    select {finding_key} from (select * from former_{findings} except select * from new_findings)
);
delete from {members} where (n, position, block, subkey) in (
    select n, position, block, subkey from (select * from stale_members except select * from new_members)
)

-- name: members_in_order
select * from new_members order by n, position, block

-- name: store_findings
insert or ignore into {findings} select * from new_findings order by 1

-- name: note_all
insert into solved_{members} select distinct n from {members}

-- name: note_changed
insert or ignore into solved_{members} select n from new_members

-- name: end
drop table partitions;
drop table arrivals;
drop table departures;
drop table stale_ranges;
drop table stale_members;
drop table company;
drop table new_members;
drop table new_findings
