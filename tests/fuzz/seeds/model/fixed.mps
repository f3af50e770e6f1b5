* Written by rbc. Each row is scaled to whole numbers.
NAME          rbc FREE
ROWS
 N  obj
 G  u
COLUMNS
    MARKER    'MARKER'                 'INTORG'
    a         obj                  3
    a         u                    2
    b         obj                  4
    b         u                    3
    MARKER    'MARKER'                 'INTEND'
RHS
    RHS       u                    7
BOUNDS
 LO BND       a                    0
 PL BND       a
 LO BND       b                    0
 PL BND       b
ENDATA
