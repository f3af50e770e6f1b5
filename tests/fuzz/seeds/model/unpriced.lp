Minimize
 obj: x - 2 y
Subject To
 a: y - x <= 3
 b: 2 y - 3 x <= 1
 c: 3 y - x <= 20
Generals
 x y
End
