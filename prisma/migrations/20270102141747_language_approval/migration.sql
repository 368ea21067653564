-- CreateTable
CREATE TABLE "LanguageApproval" (
    "projectId" TEXT NOT NULL,
    "serverId" TEXT NOT NULL,
    "command" TEXT NOT NULL,

    PRIMARY KEY ("projectId", "serverId")
);
