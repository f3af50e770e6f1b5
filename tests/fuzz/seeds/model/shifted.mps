NAME a
OBJSENSE
 MAX
ROWS
 N obj
 L c1
 G c2
 E c3
COLUMNS
 M 'MARKER' 'INTORG'
 x obj 3 c1 1
 x c2 1 c3 1
 y obj 2 c1 1
 y c2 -1
 z obj -1 c1 1
 z c3 1
 M 'MARKER' 'INTEND'
RHS
 R obj -7 c1 4.5
 R c2 -2 c3 3
RANGES
 R c2 3
BOUNDS
 UP B x 10
 PL B y
 LO B z -1
 UP B z 5
ENDATA
