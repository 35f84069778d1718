-- A macro is a function written in SQL. It needs no jar, and lasts as long as the connection.
CREATE TEMPORARY MACRO with_tax(amount double, rate double) round(amount * (1 + rate / 100), 2);
