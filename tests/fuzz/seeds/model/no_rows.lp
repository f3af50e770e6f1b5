Minimize
 2
Generals
   x
x
Stbj\* 0Subject  To
 R0¿ß‡ßÁÂßÍ
Generals
 y
EndŠ