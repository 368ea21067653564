-- CreateTable
CREATE TABLE "SiteAccess" (
    "profileId" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "rule" TEXT NOT NULL,

    PRIMARY KEY ("profileId", "origin")
);

-- CreateTable
CREATE TABLE "OwnSite" (
    "projectId" TEXT NOT NULL,
    "origin" TEXT NOT NULL,

    PRIMARY KEY ("projectId", "origin")
);
