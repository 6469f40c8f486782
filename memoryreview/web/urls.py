from django.contrib.auth.views import LogoutView
from django.urls import include, path

from memoryreview.web.views import (
    accounts,
    admin,
    applying,
    dreams,
    files,
    history,
    imports,
    permissions,
    review,
    sessions,
    stores,
)

store_patterns = [
    path("", stores.overview, name="store"),
    path("settings/", stores.settings, name="settings"),
    path("delete/", stores.delete, name="delete-store"),
    path("access/", permissions.of_store, name="access"),
    path("import/", imports.upload, name="import"),
    path("imports/<upload_id>/", imports.progress, name="upload"),
    path("export.zip", imports.export, name="export"),
    path("files/", files.listing, name="files"),
    path("files/<path:name>", files.read, name="file"),
    path("new/", files.edit, name="new-file"),
    path("edit/<path:name>", files.edit, name="edit-file"),
    path("history/", history.changesets, name="history"),
    path("history/<changeset_id>/", history.receipt, name="receipt"),
    path("versions/<version_id>/", history.version, name="version"),
    path("sessions/", sessions.listing, name="sessions"),
    path("sessions/<session_id>/", sessions.read, name="session"),
    path("dreams/", dreams.listing, name="dreams"),
    path("dreams/<dream_id>/", dreams.progress, name="dream"),
    path("review/", review.start, name="review"),
    path("review/<proposal_id>/", review.proposal, name="proposal"),
    path("apply/", applying.apply, name="apply"),
]

urlpatterns = [
    path("", stores.home, name="home"),
    path("healthz", stores.health, name="health"),
    path("demo/", stores.demo, name="demo"),
    path("import/", imports.upload_new, name="new-store"),
    path("setup/<token>/", accounts.setup, name="setup"),
    path("accounts/login/", accounts.SignIn.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("admin/", admin.overview, name="admin"),
    path("admin/activity/", admin.activity, name="activity"),
    path("admin/people/new/", admin.new_person, name="new-person"),
    path("admin/agents/new/", admin.new_agent, name="new-agent"),
    path("admin/agents/<agent_id>/", admin.agent, name="agent"),
    path("stores/<store_id>/", include(store_patterns)),
]
