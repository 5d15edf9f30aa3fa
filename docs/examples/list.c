struct list {
  int length, *items;
};

void clear(struct list *list) {
  for (int i = 0; i < list->length; i++)
    list->items[i] = 0;
}
