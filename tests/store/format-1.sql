BEGIN TRANSACTION;
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT, started TEXT NOT NULL, setup TEXT NOT NULL, withdrawn INTEGER NOT NULL
);
INSERT INTO "games" VALUES(1,'2026-12-25T04:15:12+00:00','{"players":[["Anna",2],["Ben",2],["G\u00fcl",2]],"opener":0,"rules":"bluff","options":["reroll"],"dice":"star"}',0);
CREATE TABLE preferences (id INTEGER PRIMARY KEY CHECK (id = 1), preferences TEXT NOT NULL);
INSERT INTO "preferences" VALUES(1,'{"setup":{"players":[["Anna",2],["Bo",2],["G\u00fcl",2]],"opener":0,"rules":"bluff","options":["reroll"],"dice":"star"},"board":[[0.1,0.2],[0.3,0.2],[0.3,0.4]],"by_cup":false,"language":null}');
CREATE TABLE steps (game INTEGER NOT NULL, number INTEGER NOT NULL, step TEXT NOT NULL, PRIMARY KEY (game, number));
INSERT INTO "steps" VALUES(1,0,'["bid","Anna",2,"3"]');
INSERT INTO "steps" VALUES(1,1,'["show","Ben",[]]');
INSERT INTO "steps" VALUES(1,2,'["call","Ben",3,"3",null,false]');
INSERT INTO "steps" VALUES(1,3,'["count",{"sightings":[{"dice":[["3",50,100,30,1.0,null,false],["3",90,100,30,1.0,null,false],["1",130,100,30,1.0,null,false],["2",170,100,30,1.0,null,false],["*",210,100,30,1.0,null,false],["5",7,8,30,1.0,null,true]],"left_out":[],"size":[2000,1000],"photo":"000001-0123456789ab.jpg","problem":"too-few","where":[1,2]}],"by_cup":false,"by_hand":null}]');
INSERT INTO "steps" VALUES(1,4,'["count",null]');
INSERT INTO "steps" VALUES(1,5,'["undo"]');
INSERT INTO "steps" VALUES(1,6,'["count",{"sightings":[{"dice":[["3",50,100,30,1.0,null,false],["3",90,100,30,1.0,null,false],["1",130,100,30,1.0,null,false],["2",170,100,30,1.0,null,false],["*",210,100,30,1.0,null,false],["5",7,8,30,1.0,null,true]],"left_out":[],"size":[2000,1000],"photo":"000001-0123456789ab.jpg","problem":"too-few","where":[1,2]}],"by_cup":false,"by_hand":["3",2]}]');
INSERT INTO "steps" VALUES(1,7,'["settle"]');
INSERT INTO "steps" VALUES(1,8,'["continue"]');
INSERT INTO "steps" VALUES(1,9,'["rename","Ben","Bo"]');
INSERT INTO "steps" VALUES(1,10,'["seats",[["G\u00fcl",2],["Anna",2],["Bo",1]],1]');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',1);
COMMIT;
PRAGMA user_version = 1;
