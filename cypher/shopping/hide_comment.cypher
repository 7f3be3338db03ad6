// Hide a comment, or show it again. $id; $hidden.
MATCH (comment:Comment {id: $id})
SET comment.hidden = $hidden
RETURN comment.id AS id
