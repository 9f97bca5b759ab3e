-- name: clear
delete from enrich_record_blocks;
delete from enrich_holdings;
create temp table holding_blocks (block integer primary key);

-- name: forget_removed
create temp table holding_blocks (block integer primary key);
insert or ignore into holding_blocks
select block from enrich_record_blocks where m in (select m from load_removed_records);
delete from enrich_record_blocks where m in (select m from load_removed_records);

-- name: count_new
select count(*) from load_records where m > :filed

-- name: new_records
select m, title, creators, contributors, year, type from load_records where m > :filed and title is not null

-- name: find_changed
insert or ignore into holding_blocks select block from enrich_record_blocks where m > :filed;
insert or ignore into holding_blocks
select block from enrich_references as r
where :filed and n in solved_enrich_references and exists (select 1 from enrich_record_blocks where block = r.block);
insert or ignore into holding_blocks
select block from redone_enrich_cited_works as r where exists (select 1 from enrich_record_blocks where block = r.block);
delete from enrich_holdings where block in holding_blocks;

-- name: comparable
select block from holding_blocks as b where exists (select 1 from enrich_references where block = b.block)

-- name: held_books
select distinct id, type, title, names, year, null, null, null
from enrich_references cross join load_publications using (n)
where block = ? and position = 0 and +type in @book_types order by id

-- name: cited_books
select id, author, title, coalesce(year, 0) from enrich_cited_works
where id in (select cited_work from enrich_references where block = ?)
    and kind = 'book' and author is not null and title is not null order by id

-- name: records
select m, title, creators, contributors, year, type
from enrich_record_blocks cross join load_records using (m) where block = ?
