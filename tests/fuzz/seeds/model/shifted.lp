Maximize
 obj: 3 x + 2 y - z + 7
Subject To
 c1: x + y + z <= 4.5
 c2: x - y <= 1
 c3: x + z = 3
Bounds
 -1 <= z <= 5
 x <= 10
 w <= 1
General
 x y z
Binary
 w
End
