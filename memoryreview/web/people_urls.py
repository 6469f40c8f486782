from django.contrib.auth.views import LogoutView
from django.urls import path

from memoryreview.web.views import accounts, admin, notices, own_account, people

urlpatterns = [
    path("setup/<token>/", accounts.setup, name="setup"),
    path("accounts/login/", accounts.log_in, name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/forgot/", accounts.forgot, name="forgot"),
    path("accounts/reset/<token>/", accounts.reset, name="reset"),
    path("accounts/join/<token>/", accounts.join, name="join"),
    path("accounts/sso/", accounts.sign_on, name="sign-on"),
    # django-allauth finds this one by name.
    path("accounts/sso/callback/", accounts.signed_on, {"provider_id": "sso"}, name="openid_connect_callback"),
    path("accounts/code/", accounts.second_step, name="second-step"),
    path("accounts/", own_account.account, name="account"),
    path("accounts/address/<token>/", own_account.confirm_address, name="confirm-address"),
    path("accounts/two-factor/", own_account.two_factor, name="two-factor"),
    path("accounts/notices/", notices.channels, name="notices"),
    path("admin/invitations/", people.invite, name="invitations"),
    path("admin/people/new/", admin.new_person, name="new-person"),
    path("admin/people/<person_id>/", people.person, name="person"),
]
