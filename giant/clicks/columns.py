"""The names that logs and catalogues give their columns."""

from collections.abc import Mapping

from giant.errors import InputError
from giant.tables.header import Header, Wanted, describe, name_key

# Best first. Case, spaces and punctuation do not matter.
_SPELLINGS = {
    "query": "query search_query search_term user_query keyword search_keyword query_text search_phrase "
    "keywords queries search_terms top_queries term search q "
    "查询 查询词 搜索词 搜索关键词 关键词 关键字 检索词 搜索内容 热门查询 查詢 搜尋字詞 關鍵字 熱門查詢",
    "title": "title doc_title page_title product_title document_title item_title result_title clicked_title "
    "product_name item_name headline title_1 "
    "标题 文档标题 页面标题 网页标题 商品标题 文章标题 商品名称 商品名 標題",
    "doc_id": "doc_id document_id product_id item_id object_id article_id content_id page_id result_id "
    "product_uid sku asin 文档id 商品id 文章id 文档编号 商品编号 商品编码",
    "url": "url page_url doc_url document_url product_url click_url clicked_url result_url landing_page "
    "page_path link 网址 链接 网页 網址",
    "clicks": "clicks click_count num_clicks n_clicks total_clicks url_clicks click clicked is_click count "
    "点击 点击量 点击数 点击次数 是否点击 點擊 點擊次數",
    "impressions": "impressions searches search_count 展示 展示次数 展现量 曝光量 搜索次数",
    "category": "category category_path product_category category_name categories product_type breadcrumb "
    "分类 类目 类别 品类 商品分类 分類 類別",
    "user": "user user_id uid client_id visitor_id customer_id user_pseudo_id anonymous_id anon_id device_id "
    "cookie_id username ip ip_address 用户 用户id 用户编号 访客id 用戶",
    "session": "session session_id visit_id 会话 会话id",
    "time": "time timestamp datetime event_time event_timestamp query_time click_time created_at ts date "
    "data_date event_date day 时间 时间戳 搜索时间 点击时间 日期 時間",
    "action": "action action_name event_name event_type event 行为 行为类型 事件类型",
}  # fmt: skip
SPELLINGS = {column: names.split() for column, names in _SPELLINGS.items()}
# In a log these may number the rows or the pages of results, so they are used only for want of better.
VAGUE = {
    "doc_id": ["id", "document", "doc", "编号"],
    "url": ["page", "address", "页面"],
    "title": ["name", "名称"],
}
DOCUMENT = ("title", "doc_id", "url")  # any of these says what was clicked
DESCRIPTION = (*DOCUMENT, "category")
_SEARCH_CONSOLE_RANKS = {"position", "排名", "sumtopposition"}


def log_columns(chosen: Mapping[str, str]) -> Wanted:
    """The user's own names come first; the usual ones still serve for files that lack them."""
    taken = set(map(name_key, chosen.values()))
    spellings = {
        column: [
            *filter(None, [chosen.get(column)]),
            *(name for name in names if name_key(name) not in taken),
        ]
        for column, names in SPELLINGS.items()
        if chosen.get(column) != ""
    }
    return Wanted(spellings, ["query"])


def has_documents(header: Header) -> bool:
    return any(column in header.places for column in DOCUMENT)


def settle(header: Header, wanted: Wanted, source: object) -> Header:
    """The header with a column for the query and at least one for the document, or an error."""
    if not has_documents(header):
        spellings = {column: [*names, *VAGUE.get(column, ())] for column, names in wanted.spellings.items()}
        header = Wanted(spellings).match(header.names, header.row, header.delimiter)
    keys = set(map(name_key, header.names))
    paired = has_documents(header) and "query" in header.places
    if not paired and keys & {"impressions", "展示", "曝光"} and keys & _SEARCH_CONSOLE_RANKS:
        raise no_pages(source)
    wanted.check(header, source, "Name yours with --column query=NAME.")
    if not paired:
        raise InputError(
            f"{source} has no column title, doc_id or url, so it does not say what was clicked. "
            f"{describe(header)} Name yours with --column title=NAME."
        )
    return header


def no_pages(source: object) -> InputError:
    return InputError(
        f"{source} looks like a Search Console export of totals: it has no pages beside its queries, so it "
        "does not say which query led to which page. The on-screen export never does. Use the bulk data "
        "export (table searchdata_url_impression) or the Search Analytics API with the dimensions query and "
        "page, and give the pages' titles with --titles."
    )
