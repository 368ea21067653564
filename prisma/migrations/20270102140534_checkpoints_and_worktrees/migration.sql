-- CreateTable
CREATE TABLE "Checkpoint" (
    "checkpointId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "isAutomatic" BOOLEAN NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "tree" TEXT NOT NULL,
    "skipped" TEXT NOT NULL,
    "excludes" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Worktree" (
    "projectId" TEXT NOT NULL PRIMARY KEY,
    "parentProjectId" TEXT NOT NULL,
    "root" TEXT NOT NULL,
    "branch" TEXT NOT NULL,
    "baseCommit" TEXT NOT NULL,
    "port" INTEGER NOT NULL,
    "copied" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateIndex
CREATE INDEX "Checkpoint_projectId_createdAt_idx" ON "Checkpoint"("projectId", "createdAt");

-- CreateIndex
CREATE UNIQUE INDEX "Worktree_port_key" ON "Worktree"("port");

-- CreateIndex
CREATE INDEX "Worktree_parentProjectId_idx" ON "Worktree"("parentProjectId");
