-- name: publications
select n, id, short_refs,
    iif(type in @book_types, (select group_concat(value) from load_identifiers as i where i.n = p.n and scheme = 'isbn'), null),
    iif(genre = 'book-review', genre, type), title, names, year, container_title, volume, coalesce(pages, article_number)
from load_publications as p left join load_details using (n) where n in (select value from json_each(:numbers))
