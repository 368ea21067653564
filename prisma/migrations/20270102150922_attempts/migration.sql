-- CreateTable
CREATE TABLE "Attempt" (
    "agentId" TEXT NOT NULL PRIMARY KEY,
    "data" TEXT NOT NULL
);
