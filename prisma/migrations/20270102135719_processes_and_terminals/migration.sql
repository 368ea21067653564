-- CreateTable
CREATE TABLE "Process" (
    "processId" TEXT NOT NULL PRIMARY KEY,
    "info" TEXT NOT NULL,
    "log" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "RunConfiguration" (
    "projectId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "command" TEXT NOT NULL,
    "folder" TEXT NOT NULL,
    "env" TEXT NOT NULL,
    "isDefault" BOOLEAN NOT NULL,

    PRIMARY KEY ("projectId", "name")
);

-- CreateTable
CREATE TABLE "Terminal" (
    "terminalId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT,
    "name" TEXT,
    "folder" TEXT NOT NULL,
    "delegate" TEXT,
    "columns" INTEGER NOT NULL,
    "rows" INTEGER NOT NULL,
    "screen" TEXT NOT NULL,
    "closedAt" DATETIME
);
