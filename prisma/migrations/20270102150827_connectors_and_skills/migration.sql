-- CreateTable
CREATE TABLE "Connector" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT,
    "kind" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "isEnabled" BOOLEAN NOT NULL,
    "tools" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "CustomTool" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "definition" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "SkillOff" (
    "agentId" TEXT NOT NULL,
    "name" TEXT NOT NULL,

    PRIMARY KEY ("agentId", "name")
);
