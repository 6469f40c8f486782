"""Links a hosted store, and runs one round of keeping it in step."""

import re

from memoryreview.accounts.people import require_admin
from memoryreview.audit.actors import Actor
from memoryreview.errors import Invalid
from memoryreview.mirrors import links
from memoryreview.mirrors.agreement import Place
from memoryreview.mirrors.hosted.client import hosted_client, hosted_errors
from memoryreview.mirrors.hosted.sessions import copy_sessions
from memoryreview.mirrors.hosted.side import HostedSide
from memoryreview.mirrors.hosted.versions import copy_versions, erased_versions
from memoryreview.mirrors.models import Link
from memoryreview.mirrors.reconcile import Synced
from memoryreview.stores.access import Access


def check_hosted(actor: Actor, hosted_store_id: str) -> None:
    require_admin(actor)  # Before the server's key is used to look.
    if not re.fullmatch(r"memstore_[\w-]{1,100}", hosted_store_id, re.ASCII):
        raise Invalid("A hosted store's id looks like memstore_01AbC.")
    with hosted_errors(), hosted_client() as client:
        client.beta.memory_stores.retrieve(hosted_store_id)


def link_hosted(access: Access, hosted_store_id: str) -> Link:
    if hosted_store_id == access.store.id:
        raise Invalid("A store cannot be linked to itself.")
    check_hosted(access.actor, hosted_store_id)
    return links.add_link(access, Link.HOSTED, hosted_store_id)


def sync_hosted(link: Link) -> Synced:
    """Files go first: their result is saved even if the rest fails."""
    with links.syncing(link), hosted_errors(), hosted_client() as client:
        erased = set(erased_versions(link.store_id).values_list("remote_id", flat=True))
        agreed = Place(link.store, link.location).agreements() if erased else {}
        result = links.sync_files(link, HostedSide(client, link.location, erased, agreed), link.location)
        copy_versions(client, link)
        copy_sessions(client, link)
        return result
