-- name: citing
select n from (select n from load_cites where target = ? limit ?) cross join load_publications as p using (n)
where exists (select 1 from load_details where n = p.n and short_refs is not null) order by p.id limit ?

-- name: list
select @refs from load_details where n = ?
